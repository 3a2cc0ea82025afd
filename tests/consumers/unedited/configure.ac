AC_INIT([unedited], [1.0])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
LT_INIT([disable-static])
AC_ARG_VAR([CUDA_HOME], [the CUDA toolkit])
CPPFLAGS="$CPPFLAGS -I$CUDA_HOME/include"
LDFLAGS="-L$CUDA_HOME/lib64 $LDFLAGS"
AC_CHECK_LIB([cudart], [cudaMalloc], [], [AC_MSG_ERROR([no CUDA runtime])])
AC_CHECK_LIB([cublas], [cublasCreate_v2], [], [AC_MSG_ERROR([no cuBLAS])])
AC_CHECK_FUNC([cudaNoSuchFunction], [AC_MSG_ERROR([a check finds what is not there])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
