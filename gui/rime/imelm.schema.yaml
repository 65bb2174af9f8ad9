# `imelm rime install` overwrites this file. Keys and settings are imelm's own: see `imelm settings`.

schema:
  schema_id: imelm
  name: imelm
  version: "1"
  description: Pinyin ranked by an LSTM language model

switches:
  - {name: ascii_mode, states: [中文, English], reset: 0}
  - {name: traditional, states: [简体, 繁體]}
  - {name: ascii_punct, states: [。，, ．，]}
  - {name: full_width, states: [半角, 全角]}
  - {name: private, states: [学习, 隐私]}
  - {name: full_shape, reset: 0} # with it on, Rime would widen what imelm commits

menu: # the Lua keeps these in step with imelm
  page_size: 7
  alternative_select_labels: [1, 2, 3, 4, 5, 6, 7, 8, 9]

engine:
  processors:
    - lua_processor@*imelm
