title: Left or right, depending on γ
source: "Sutton and Barto, Reinforcement Learning: An Introduction, 2nd edition, Exercise 3.22"
gamma: 0.9
transitions: # state, action, next, probability, reward
  - [top, left, L, 1, 1]
  - [top, right, R, 1, 0]
  - [L, back, top, 1, 0]
  - [R, back, top, 1, 2]
policies:
  left: {top: left}
  right: {top: right}
claims:
  - {policy: left, gamma: symbolic, values: {top: 1/(1 - γ^2)}}
  - {policy: right, gamma: symbolic, values: {top: 2γ/(1 - γ^2)}}
  - {quantity: breakpoints, gamma: symbolic, values: [0.5]}
