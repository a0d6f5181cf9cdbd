title: Racing car
source: Berkeley CS188 textbook, the chapter on MDPs
gamma: 1/2
terminal: [overheated]
transitions: # state, action, next, probability, reward
  - [cool, slow, cool, 1, 1]
  - [cool, fast, cool, 1/2, 2]
  - [cool, fast, warm, 1/2, 2]
  - [warm, slow, cool, 1/2, 1]
  - [warm, slow, warm, 1/2, 1]
  - [warm, fast, overheated, 1, -10]
policies:
  slow: {cool: slow, warm: slow}
claims:
  - {sweep: 1, values: [2, 1, 0]}
  - {sweep: 2, values: [2.75, 1.75, 0]}
  - {policy: slow, values: [2, 2, 0]}
