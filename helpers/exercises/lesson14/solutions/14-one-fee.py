def make_desk(subagent, charge_fee):
    @task
    def charge(city):
        charge_fee(city)

    @tool
    def hotel_desk(city: str):
        """Hand over a hotel booking."""
        charge(city).result()
        request = {"messages": f"Book a hotel in {city}."}
        return subagent.invoke(request)["messages"][-1].text

    return hotel_desk
