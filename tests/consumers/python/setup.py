import os
from setuptools import Extension, setup

cuda = os.environ["TOOLKIT"]
setup(name="gpu_tools", version="1.0", ext_modules=[
    Extension("gpu_tools._runtime", ["runtime.c"], include_dirs=[cuda + "/include"],
              library_dirs=[cuda + "/lib64"], libraries=["cudart"],
              runtime_library_dirs=["$ORIGIN/../nvidia/cu13/lib"])])
