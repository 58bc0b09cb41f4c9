my_counts = {"top": 3, "middle": 2, "bottom": 1}
