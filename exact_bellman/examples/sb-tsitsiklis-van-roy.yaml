title: Tsitsiklis and Van Roy's counterexample
source: Sutton & Barto, Reinforcement Learning, 2nd ed., Example 11.1, which leaves γ and ε open
gamma: 0.99
parameters: {epsilon: 1/10}
states: [s1, s2, end]
terminal: [end]
transitions: # state, action, next, probability, reward
  - [s1, "-", s2, 1, 0]
  - [s2, "-", s2, 1 - epsilon, 0]
  - [s2, "-", end, epsilon, 0]
claims:
  - values: {s1: 0, s2: 0}
  - quantity: projected_factor # each least-squares backup multiplies the one coefficient by this
    features: {s1: 1, s2: 2}
    values: γ*(6 - 4*epsilon)/5
  - {quantity: diverges_above, features: {s1: 1, s2: 2}, values: 5/(6 - 4*epsilon)}
