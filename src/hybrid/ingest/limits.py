"""What a file may hold. Past these it is refused at once, so that it cannot exhaust the machine."""

MAX_ROW_CHARACTERS = 1_000_000
MAX_COLUMNS = 1_000
MAX_OBJECT_KEYS = 300  # past this an object is a look-up table, and its keys are no columns
MAX_NESTING = 32
MAX_TITLE_CHARACTERS = 1_000
MAX_SYNONYMS_IN_RULE = 200  # each means all the others
MAX_ID_BYTES = 512  # Elasticsearch's limit for a document's id
MAX_DOWNLOAD_BYTES = 2_000_000_000
MAX_JSON_DOCUMENT_BYTES = 1_000_000_000  # it is parsed whole, where JSON Lines is streamed
MAX_EXAMINED_BYTES = 100_000_000  # the encoding is told from these, which are held in memory
MAX_XML_BYTES = 200_000_000

# Real data shrinks 3 to 20 times when packed; a decompression bomb shrinks a thousandfold.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 64_000_000
MAX_UNPACKED_BYTES = 16_000_000_000


def unpacked_limit(packed_bytes: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))
