"""What a segment is filtered, sorted and counted by."""
