"""The sources of facts about an agent, and the merge that makes one observation of them."""
