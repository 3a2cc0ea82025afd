# cuda-dyn leaves an unchanged output untouched, so that nothing recompiles. Its rule then never
# looks up to date to make. So the rule's output is a stamp, which this script touches and gives
# cuda-dyn's list of inputs.
# Usage: cmake -DFOLDER=... -P cuda-dyn-stamp.cmake, in the folder above FOLDER.
file(READ "${FOLDER}/inputs.d" rules)
string(FIND "${rules}" ": \\\n" colon)
string(SUBSTRING "${rules}" ${colon} -1 inputs)
string(REGEX REPLACE "\n\n.*" "\n" inputs "${inputs}")
file(WRITE "${FOLDER}/stamp.d" "${FOLDER}/stamp${inputs}")
file(TOUCH "${FOLDER}/stamp")
