apiVersion: v2
name: alicorn
description: A multi-tenant batch scheduler that replaces Apache YuniKorn 1.9 in place
version: 0.1.0
appVersion: 0.1.0
annotations:
  licenses: Apache-2.0
