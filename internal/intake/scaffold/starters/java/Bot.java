import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** This bot plays Dice Poker. Change decide, then run: dicearena compare . */
public class Bot {
    // An option is an ordinary flag. Try one value with: dicearena compare .:min-face=3
    // Find the best with: dicearena tune .:min-face=1..6
    static int minFace = 1; // the lowest face of which a pair is held

    /** Returns the faces to keep. The other dice are rolled again. Prints are safe. */
    static List<Integer> decide(Arena.View view) {
        if (!List.of("high-card", "one-pair", "two-pair").contains(view.hand)) {
            return view.dice; // keeping all five stands
        }
        List<Integer> kept = new ArrayList<>();
        for (int face : view.dice) {
            if (face >= minFace && Collections.frequency(view.dice, face) >= 2) {
                kept.add(face);
            }
        }
        return kept;
    }

    public static void main(String[] flags) throws IOException {
        for (String flag : flags) {
            if (!flag.matches("--min-face=\\d+")) {
                System.err.println(flag + " is not an option of this bot; it takes --min-face=NUMBER");
                System.exit(2);
            }
            minFace = Integer.parseInt(flag.split("=")[1]);
        }
        Arena.serve(Bot::decide);
    }
}
