apiVersion: 1
providers:
  - name: Cardhall
    type: file
    options:
      path: /etc/cardhall
