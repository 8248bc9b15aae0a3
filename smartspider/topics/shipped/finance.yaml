# Model-written, in English and Indonesian. Copy this file to adapt it.
name: finance
language: en
concepts:
  - finance:
      - bank:
          - central bank
          - interest rate
          - loan
          - debt
          - insurance
      - investment:
          - stock market
          - share price
          - bond market
          - mutual fund
          - dividend
      - economy:
          - inflation
          - exchange rate
          - tax
          - budget
          - recession
      - accounting standard:
          - profit
          - revenue
          - asset
synonyms:
  finance: [financial, keuangan, finansial]
  bank: [perbankan]
  central bank: [bank sentral]
  interest rate: [suku bunga]
  loan: [mortgage, pinjaman, kredit]
  debt: [utang, hutang]
  insurance: [asuransi]
  investment: [investor, investasi]
  stock market: [stock exchange, bursa efek, pasar modal, IHSG]
  share price: [stock price, shareholder, saham]
  bond market: [bond yield, government bond, obligasi]
  mutual fund: [reksa dana, reksadana]
  dividend: [dividen]
  economy: [economic, ekonomi]
  inflation: [inflasi]
  exchange rate: [currency, nilai tukar, kurs, mata uang]
  tax: [pajak]
  budget: [anggaran]
  recession: [resesi]
  accounting standard: [financial statement, akuntansi, laporan keuangan]
  profit: [laba]
  revenue: [omzet]
  asset: [aset]
