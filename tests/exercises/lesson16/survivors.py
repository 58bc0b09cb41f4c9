LABEL = "The specification leaves the payload's labels to the student."

SURVIVORS = {
    "16-no-means-no": {"review: 'to' -> 'toX'": LABEL, "review: 'body' -> 'bodyX'": LABEL},
}
