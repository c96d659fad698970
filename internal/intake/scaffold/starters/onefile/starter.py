import dicearena


def decide(view: dicearena.View) -> list[int]:
    """Return the faces to keep. The other dice are rolled again."""
    # view.dice is a list such as [1, 3, 3, 5, 6].
    if view.hand in ("straight", "full-house"):
        return view.dice  # keeping all five ends the turn
    # Keep only the sixes. You can do better!
    return [face for face in view.dice if face == 6]


dicearena.serve(decide)
