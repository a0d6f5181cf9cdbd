title: A far 10 or a near 1
source: Berkeley CS188, a lecture quiz on discounting
gamma: 0.1
terminal: [end]
transitions: # state, action, next, probability, reward
  - [a, exit, end, 1, 10]
  - [b, west, a, 1, 0]
  - [b, east, c, 1, 0]
  - [c, west, b, 1, 0]
  - [c, east, d, 1, 0]
  - [d, west, c, 1, 0]
  - [d, east, e, 1, 0]
  - [e, exit, end, 1, 1]
policies:
  west: {b: west, c: west, d: west}
  east: {b: east, c: east, d: east}
claims:
  - {policy: west, gamma: symbolic, values: {d: 10γ^3}}
  - {policy: east, gamma: symbolic, values: {d: γ}}
  - {quantity: breakpoints, gamma: symbolic, values: [0.316]}
