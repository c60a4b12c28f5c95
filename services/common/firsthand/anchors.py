"""What the gateway and the authority agree on about anchors."""

# The derivation of a row that retires an anchor, because its code now has another name. Like every
# anchor that a correction adds, it stops counting when the correction is undone.
MOVED = "moved"
