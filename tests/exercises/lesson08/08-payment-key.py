# %% right
import json


def payment_key(request):
    return json.dumps([request["supplier"], request["invoice"]], ensure_ascii=False)


# %% right
def payment_key(request):
    return repr([request["supplier"], request["invoice"]])


# %% wrong: differs in each process
def payment_key(request):
    return json.dumps(hash(tuple([request["supplier"], request["invoice"]])), ensure_ascii=False)


# %% wrong: again on Tuesday, got a new key
def payment_key(request):
    return json.dumps(request, ensure_ascii=False)


# %% wrong: Another supplier's invoice 2041 got the same key
def payment_key(request):
    return json.dumps(request["invoice"], ensure_ascii=False)


# %% wrong: Keep the parts apart
def payment_key(request):
    return json.dumps(request["supplier"] + request["invoice"], ensure_ascii=False)


# %% wrong: another amount
def payment_key(request):
    return json.dumps(
        [request["supplier"], request["invoice"], request["dollars"]], ensure_ascii=False
    )
