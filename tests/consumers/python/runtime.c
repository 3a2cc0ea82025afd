/* A Python extension that knows nothing of the loader. */
#include <Python.h>
#include <cuda_runtime_api.h>

static PyObject *version(PyObject *module, PyObject *unused) {
    int number = 0;
    cudaError_t status = cudaRuntimeGetVersion(&number);
    (void)module, (void)unused;
    return status == cudaSuccess ? PyLong_FromLong(number)
                                 : PyErr_Format(PyExc_OSError, "%s", cudaGetErrorName(status));
}

static PyMethodDef methods[] = {{"version", version, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT, .m_name = "_runtime", .m_methods = methods};

PyMODINIT_FUNC PyInit__runtime(void) {
    return PyModule_Create(&definition);
}
