title: Puterman's two states
source: Puterman, Markov Decision Processes, Example 6.2.1; digits from QuantEcon's replication
gamma: 0.95
transitions: # state, action, next, probability, reward
  - [s1, a11, s1, 1/2, 5]
  - [s1, a11, s2, 1/2, 5]
  - [s1, a12, s2, 1, 10]
  - [s2, a21, s2, 1, -1]
policies:
  a11: {s1: a11}
  a12: {s1: a12}
claims:
  - values: [-8.57142857, -20.]
  - {policy: a11, gamma: symbolic, values: {s1: (5 - 5.5γ)/((1 - 0.5γ)(1 - γ))}}
  - {policy: a12, gamma: symbolic, values: {s1: (10 - 11γ)/(1 - γ)}}
  - {sweep: 10, values: [3.402783, -8.025261]}
  - {quantity: breakpoints, gamma: symbolic, values: [10/11]}
  - {quantity: optimal, gamma: symbolic, policy: a11, values: [10/11, 1]}
