slug: adamw-decay
title: Weight decay in Adam and in AdamW
topics: [adam, regularisation]
difficulty: hard
parameters:
  c: {from: 3, to: 12}
  gap: [-3, -2, 2, 3, 4]
  w0: c + gap
  eta: [0.1, 0.2]
  decay: [0.05, 0.1, 0.2]
require: ["w0 >= 2"]
loss: (w - c)^2
weights: {w: w0}
optimizer: {name: adamw, lr: eta, weight_decay: decay, bias_correction: true}
prompt: AdamW shrinks the weight directly. Adam adds the decay to the gradient, where it is scaled with the rest.
parts:
  - {name: adamw, ask: update, prompt: Make one update of AdamW., decimals: 3}
  - {name: adam, ask: update, prompt: Make one update of Adam from the same start., optimizer: {name: adam}, decimals: 3}
