# A model-written translation of the topic of the same name.
name: technology
language: en
concepts:
  technology:
    gadget: [smartphone, mobile phone, laptop, camera]
    internet: [social media, Google, network, 5G]
    software: [app, Android, game]
    computer: [processor, artificial intelligence, cybersecurity]
    startup:
