# %% right
def make_desk(who, refunds, approve):
    small = FastAPI()
    User = Annotated[object, Depends(who)]

    def find(refund_id, user):
        refund = refunds.get(refund_id, {})
        if user.subject not in [refund.get("author"), refund.get("approver")]:
            raise HTTPException(404)
        return refund

    @small.get("/refunds/{refund_id}")
    def read(refund_id: str, user: User):
        return find(refund_id, user)

    @small.post("/refunds/{refund_id}/approve")
    def answer(refund_id: str, user: User):
        if user.subject == find(refund_id, user)["author"]:
            raise HTTPException(403)
        approve(refund_id)

    return small


# %% right
@small.post("/refunds/{refund_id}/approve")
async def answer(refund_id: str, user: User):
    if user.subject == find(refund_id, user)["author"]:
        raise HTTPException(403)
    approve(refund_id)


# %% right
@small.post("/refunds/{refund_id}/approve", status_code=204)
def answer(refund_id: str, user: User):
    if user.subject == find(refund_id, user)["author"]:
        raise HTTPException(403)
    approve(refund_id)


# %% right
def find(refund_id, user):
    refund = refunds.get(refund_id, {})
    if user.subject not in [refund.get("author"), refund.get("approver")]:
        raise HTTPException(404, f"You have no refund {refund_id}.")
    return refund


# %% wrong: sent GET
@small.api_route("/refunds/{refund_id}/approve", methods=["GET", "POST"])
def answer(refund_id: str, user: User):
    if user.subject == find(refund_id, user)["author"]:
        raise HTTPException(403)
    approve(refund_id)


# %% wrong: junho sent POST
@small.post("/refunds/{refund_id}/approve")
def answer(refund_id: str, user: User):
    if user.subject == refunds[refund_id]["author"]:
        raise HTTPException(403)
    approve(refund_id)


# %% wrong: was 403
def find(refund_id, user):
    refund = refunds.get(refund_id, {})
    if user.subject not in [refund.get("author"), refund.get("approver")]:
        raise HTTPException(403 if refund else 404)
    return refund


# %% wrong: refund exists
def find(refund_id, user):
    refund = refunds.get(refund_id, {})
    if user.subject not in [refund.get("author"), refund.get("approver")]:
        raise HTTPException(404, "No" if refund else "?")
    return refund


# %% wrong: was 500
def find(refund_id, user):
    refund = refunds[refund_id]
    if user.subject not in [refund.get("author"), refund.get("approver")]:
        raise HTTPException(404)
    return refund


# %% wrong: approved ['r3']
@small.post("/refunds/{refund_id}/approve")
def answer(refund_id: str, user: User):
    if user.subject != find(refund_id, user)["approver"]:
        raise HTTPException(403)
    approve(refund_id)


# %% right: by its methods
@small.api_route("/refunds/{refund_id}/approve", methods=["POST"])
def answer(refund_id: str, user: User):
    refund = find(refund_id, user)
    if user.subject == refund["author"] or user.subject != refund["approver"]:
        raise HTTPException(403, "Somebody else must approve it.")
    approve(refund_id)
    return {"approved": refund_id}


# %% wrong: sent POST /refunds/r9/approve. The status code was 500
@small.post("/refunds/{refund_id}/approve")
def answer(refund_id: str, user: User):
    if user.subject == refunds[refund_id]["author"]:
        raise HTTPException(403)
    find(refund_id, user)
    approve(refund_id)
