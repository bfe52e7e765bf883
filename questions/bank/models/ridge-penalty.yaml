slug: ridge-penalty
title: A ridge penalty
topics: [regularisation, gradient]
difficulty: medium
parameters:
  x: {from: 2, to: 5}
  y: {from: 3, to: 15}
  lambda: [0.5, 1, 2, 3]
  w0: {from: 1, to: 4}
loss: 1/2*(w*x - y)^2 + lambda*w^2
weights: {w: w0}
optimizer: {name: gd, lr: 0.05}
prompt: The second term charges for a large weight. Here $x = {{ x }}$, $y = {{ y }}$ and $\lambda = {{ lambda }}$.
parts:
  - {name: grad, ask: gradient}
  - {name: next, ask: update}
  - {name: best, ask: minimum}
