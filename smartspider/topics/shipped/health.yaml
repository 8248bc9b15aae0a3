# Model-written, in English and Indonesian. Copy this file to adapt it.
name: health
language: en
concepts:
  - health:
      - disease:
          - symptom
          - infection
          - virus
          - cancer
          - diabetes
          - heart attack
          - blood pressure
          - mental health
      - medical:
          - doctor
          - patient
          - hospital
          - diagnosis
          - therapy
          - medicine
          - surgery
      - public health:
          - vaccine
          - epidemic
          - nutrition
          - obesity
synonyms:
  health: [kesehatan]
  disease: [illness, penyakit]
  symptom: [gejala]
  infection: [infeksi]
  cancer: [tumor, tumour, kanker]
  diabetes: [kencing manis]
  heart attack: [serangan jantung]
  blood pressure: [hypertension, tekanan darah, hipertensi]
  mental health: [anxiety, kesehatan jiwa, depresi]
  medical: [health care, healthcare, medis]
  doctor: [physician, dokter]
  patient: [pasien]
  hospital: [clinic, rumah sakit, klinik, puskesmas]
  diagnosis: [diagnosa]
  therapy: [terapi]
  medicine: [medication, obat]
  surgery: [bedah]
  public health: [kesehatan masyarakat]
  vaccine: [vaccination, vaksin, vaksinasi, imunisasi]
  epidemic: [pandemic, outbreak, wabah, pandemi]
  nutrition: [gizi, nutrisi]
  obesity: [obesitas]
