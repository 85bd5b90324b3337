#!/usr/bin/env node
import "../dist/vloc.js";
