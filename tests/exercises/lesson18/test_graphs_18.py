"""The service's agent, which lesson 18 offers as correct, passes the trials."""

from langchain_core.messages import HumanMessage

from helpers.exercises.shared.conversation import APPROVE, REJECT
from helpers.exercises.shared.trials import Story, run_trials


def story(message, *answers):
    return Story({"id": message, "messages": [HumanMessage(message)], "results": []}, answers)


def test_18_the_agent_pays_once_and_only_what_was_approved():
    # These need the extra `service`.
    from helpers.service_files.refund_service.agent import build_graph
    from helpers.service_files.refund_service.stand_ins import stand_in_model

    def tools(outside):
        @outside.action
        def bank(payment, key):
            return "Refunded."

        return [outside.asynchronous(bank)]

    def build(checkpointer, bank):
        return build_graph(checkpointer, stand_in_model, bank)

    edit = {"decision": "edit", "amount": 25}
    wanted = {
        "A-1, 40 dollars": ([APPROVE], [40]),
        "A-2, 75 dollars": ([REJECT], []),
        "A-3, 9 dollars. A-4, 30 dollars. A-5, 7 dollars": ([edit, REJECT, APPROVE], [25, 7]),
    }

    def rule(run):
        paid = [call.arguments["payment"]["amount"] for call in run.done]
        assert paid == wanted[run.story.request["id"]][1]

    stories = [story(message, *answers) for message, (answers, _) in wanted.items()]
    run_trials(build, tools, stories, fields=["results"], rule=rule, at_most_once=True)
