# Model-written, in English and Indonesian. Copy this file to adapt it.
name: jobs and start-ups
language: en
concepts:
  - job:
      - vacancy:
          - recruitment
          - job application
          - curriculum vitae
          - job interview
      - career:
          - internship
          - freelance
      - employee:
          - employer
          - salary
          - layoff
          - unemployment
  - start-up:
      - entrepreneur:
          - founder
          - business model
          - incubator
      - funding:
          - venture capital
          - investor
          - valuation
synonyms:
  job: [employment, lapangan kerja]
  vacancy: [job opening, lowongan, loker]
  recruitment: [recruiter, hiring, rekrutmen]
  job application: [applicant, lamaran kerja, melamar kerja]
  curriculum vitae: [CV, riwayat hidup]
  job interview: [wawancara kerja]
  career: [karier, karir]
  internship: [magang]
  freelance: [freelancer, pekerja lepas]
  employee: [workforce, karyawan, tenaga kerja]
  employer: [pemberi kerja]
  salary: [wage, gaji, upah]
  layoff: [laid off, PHK, pemutusan hubungan kerja]
  unemployment: [pengangguran]
  start-up: [startup, perusahaan rintisan]
  entrepreneur: [entrepreneurship, wirausaha, pengusaha]
  founder: [co-founder, pendiri]
  business model: [model bisnis]
  incubator: [inkubator]
  funding: [pendanaan]
  venture capital: [modal ventura]
  investor: [pemodal]
  valuation: [valuasi]
