import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The arena's line protocol: one line of JSON in, and one line of faces out. */
public final class Arena {
    /** All that a player may know. */
    public static final class View {
        public final String rules;
        /** Faces 1 to 6, ascending. */
        public final List<Integer> dice;
        /** "high-card", "one-pair", "two-pair", "three-of-a-kind", ... */
        public final String hand;
        public final int rollsUsed;
        /** 1 or 2. */
        public final int rollsLeft;
        /** From 1. */
        public final int round;
        /** From 0. */
        public final int seat;
        public final int score;
        /** The best rival hand of this round, or null. */
        public final List<Integer> toBeat;
        /** Whether these dice beat it. */
        public final boolean ahead;
        public final List<Rival> rivals = new ArrayList<>();
        /** For new Random(seed), so that a match can be played again. */
        public final long seed;

        View(Map<String, String> json) {
            rules = text(json.get("rules"));
            dice = faces(json.get("dice"));
            hand = text(json.get("hand"));
            rollsUsed = Integer.parseInt(json.get("rolls_used"));
            rollsLeft = Integer.parseInt(json.get("rolls_left"));
            round = Integer.parseInt(json.get("round"));
            seat = Integer.parseInt(json.get("seat"));
            score = Integer.parseInt(json.get("score"));
            toBeat = faces(json.get("to_beat"));
            ahead = Boolean.parseBoolean(json.get("ahead"));
            for (String rival : items(json.get("rivals"))) {
                rivals.add(new Rival(fields(rival)));
            }
            seed = Long.parseLong(json.get("seed"));
        }
    }

    /** Another seat. Its dice and hand are null until it has played this round. */
    public static final class Rival {
        public final int seat;
        public final int score;
        public final int rollsUsed;
        public final List<Integer> dice;
        public final String hand;

        Rival(Map<String, String> json) {
            seat = Integer.parseInt(json.get("seat"));
            score = Integer.parseInt(json.get("score"));
            rollsUsed = Integer.parseInt(json.get("rolls_used"));
            dice = faces(json.get("dice"));
            hand = text(json.get("hand"));
        }
    }

    /** Answers each line from the arena with one line. An exception forfeits one match. */
    public static void serve(Function<View, List<Integer>> decide) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err); // so that System.out is safe in decide
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            try {
                answers.println(decide.apply(new View(fields(line))));
            } catch (RuntimeException error) {
                error.printStackTrace();
                answers.println("{\"error\":\"" + error.getClass().getName() + "\"}");
            }
            answers.flush();
        }
    }

    /** Splits an array or object of the arena's own JSON, which has no escapes. */
    private static List<String> items(String json) {
        List<String> items = new ArrayList<>();
        int start = 1, depth = 0;
        boolean quoted = false;
        for (int i = 1; i < json.length(); i++) {
            char c = json.charAt(i);
            quoted ^= c == '"';
            if (quoted) {
                continue;
            }
            if (c == '[' || c == '{') {
                depth++;
            } else if (c == ']' || c == '}') {
                depth--;
            }
            if (i > start && (depth < 0 || depth == 0 && c == ',')) {
                items.add(json.substring(start, i));
                start = i + 1;
            }
        }
        return items;
    }

    /** Gives an object's values by name, less those that are null. */
    private static Map<String, String> fields(String json) {
        Map<String, String> fields = new HashMap<>();
        for (String item : items(json)) {
            int colon = item.indexOf(':');
            if (!item.endsWith(":null")) {
                fields.put(text(item.substring(0, colon)), item.substring(colon + 1));
            }
        }
        return fields;
    }

    private static String text(String json) {
        return json == null ? null : json.substring(1, json.length() - 1);
    }

    private static List<Integer> faces(String json) {
        if (json == null) {
            return null;
        }
        List<Integer> faces = new ArrayList<>();
        for (String face : items(json)) {
            faces.add(Integer.parseInt(face));
        }
        return faces;
    }

    private Arena() {}
}
