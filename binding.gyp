# package.json leaves this file out of the tarball, where npm would build it on install.
{
  'targets': [{
    'target_name': 'aesni',
    'sources': [
      '<!@(node scripts/sources.js <(target_arch))',
    ],
    'include_dirs': ['src', 'asm/generated', 'node_modules/node-addon-api'],
    'defines': ['NAPI_VERSION=8', 'NAPI_DISABLE_CPP_EXCEPTIONS', 'NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS', 'NOMINMAX'],
    # This would turn mmap into mmap64, which musl is dropping.
    'defines!': ['_FILE_OFFSET_BITS=64'],
    'cflags_cc': [
      '-std=c++17', '-O2', '-Wall', '-Wextra', '-fvisibility=hidden', '-fno-threadsafe-statics',
      '-ffunction-sections', '-fdata-sections', '-fno-plt', '-fomit-frame-pointer', '-flto',
    ],
    'rules': [{
      'rule_name': 'nasm',
      'extension': 'asm',
      'inputs': ['<!@(node scripts/sources.js --includes x64)'],
      'outputs': ['<(INTERMEDIATE_DIR)/<(RULE_INPUT_ROOT).o'],
      # A relative path keeps the checkout's location out of the object.
      'action': [
        'nasm', '-f', 'elf64', '--reproducible', '-I', 'asm/', '-o', '<@(_outputs)',
        '<(RULE_INPUT_DIRNAME)/<(RULE_INPUT_ROOT).asm',
      ],
      'process_outputs_as_sources': 1,
      'message': 'nasm <(RULE_INPUT_ROOT).asm',
    }],
    'ldflags': [
      '-O2', '-flto', '-flto-partition=one', '-Wl,--as-needed', '-Wl,--gc-sections', '-Wl,--version-script=<(module_root_dir)/src/exports.map',
      # Worker threads may outlive the JavaScript thread that loaded the addon.
      '-Wl,-z,nodelete',
      # Lazy binding saves the vector registers, and any key in them, on the stack.
      '-Wl,-z,now',
    ],
    # On macOS gyp reads these in place of cflags_cc and ldflags. They have not been tried there.
    'xcode_settings': {
      'MACOSX_DEPLOYMENT_TARGET': '11.0',
      'CLANG_CXX_LANGUAGE_STANDARD': 'c++17',
      # Node's own -O3 would override GCC_OPTIMIZATION_LEVEL.
      'OTHER_CFLAGS': ['-O2'],
      'GCC_SYMBOLS_PRIVATE_EXTERN': 'YES',
      'GCC_THREADSAFE_STATICS': 'NO',
      'DEAD_CODE_STRIPPING': 'YES',
      'OTHER_LDFLAGS': [
        '-Wl,-exported_symbol,_napi_register_module_v1',
        '-Wl,-exported_symbol,_node_api_module_get_api_version_v1',
        '-Wl,-bind_at_load',
      ],
    },
    'conditions': [['target_arch=="arm64"', {
      'include_dirs': ['asm'],
      # libgcc's atomics would bring in a constructor that calls __getauxval, which older musl lacks.
      # x18 belongs to the platform, so the scrubber could not clear a secret from it.
      'cflags_cc': ['-mno-outline-atomics', '-ffixed-x18', '-mbranch-protection=standard'],
      'ldflags': [
        '-mno-outline-atomics', '-ffixed-x18', '-mbranch-protection=standard',
        # Debian 12's start files have no landing pads, and would cost the binary its BTI note. They
        # serve static destructors and unloading, and the addon has neither.
        '-nostartfiles',
        # Pages may be of 4, 16 or 64 KiB.
        '-Wl,-z,max-page-size=65536', '-Wl,-z,common-page-size=65536',
      ],
    }]],
  }],
}
