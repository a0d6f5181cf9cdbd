title: Student MDP
source: David Silver, reinforcement learning course, lecture 2
gamma: 1
terminal: [Sleep]
transitions: # state, action, next, probability, reward
  - [FB, facebook, FB, 1, -1]
  - [FB, quit, C1, 1, 0]
  - [C1, facebook, FB, 1, -1]
  - [C1, study, C2, 1, -2]
  - [C2, study, C3, 1, -2]
  - [C2, sleep, Sleep, 1, 0]
  - [C3, study, Sleep, 1, 10]
  - [C3, pub, C1, 0.2, 1]
  - [C3, pub, C2, 0.4, 1]
  - [C3, pub, C3, 0.4, 1]
claims:
  - {policy: uniform, values: [-2.3, -1.3, 2.7, 7.4, 0]}
  - values: [6, 6, 8, 10, 0]
  - quantity: q
    values:
      FB: {facebook: 5, quit: 6}
      C1: {facebook: 5, study: 6}
      C2: {study: 8, sleep: 0}
      C3: {study: 10, pub: 8.4}
