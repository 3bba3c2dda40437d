#!/bin/sh
echo "Deployed $1" >&2
