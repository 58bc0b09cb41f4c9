# %% right
my_counts = {"top": 3, "middle": 2, "bottom": 1}


# %% right
my_counts = {"middle": 2, "top": 3, "bottom": 1}


# %% wrong: 'top' ran more often than 2 times
my_counts = {"top": 2, "middle": 2, "bottom": 1}


# %% wrong: 'bottom' ran less often
my_counts = {"top": 3, "middle": 2, "bottom": 2}
