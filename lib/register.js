'use strict';

require('./generated/bundle.js').patchNodeCrypto();
