# A model-written translation of the topic of the same name.
name: burung
language: id
concepts:
  burung:
    anatomi burung: [bulu, bulu burung, paruh, sayap]
    perilaku burung: [sarang, telur, migrasi, kicau burung]
    burung penyanyi: [burung gereja, pipit, gagak]
    burung pemangsa: [elang, burung hantu, alap-alap]
    burung laut: [camar, penguin, albatros]
    ornitologi:
