projects:
  - ~/shop
  - ~/depot
max_cost_per_day: 2.0
jira_project: SHOP
