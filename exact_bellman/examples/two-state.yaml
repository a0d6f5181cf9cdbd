title: Two-state chain
source: Codeboy's Blog, "Bellman 期望方程"
gamma: 1/2
states: [s1, s2]
P: [[4/5, 1/5], [1/10, 9/10]]
r: [1, 0]
claims:
  - values: {s1: 22/13, s2: 2/13}
