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
