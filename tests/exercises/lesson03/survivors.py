SURVIVORS = {
    "03-revision-loop": {
        "Poster: drop decision: str": "Only the edge after review reads it, from review's result.",
    },
}
