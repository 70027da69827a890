apiVersion: v2
name: yunikorn
description: A stand-in for YuniKorn's chart, with only the names, selectors, hooks and defaults that an upgrade meets
version: 1.9.0
