#pragma once

#include "libraries/blas_call.h"

// Numbers whose type is known only when the program runs.
namespace atlas::libraries {

/// As cudaDataType numbers them.
enum class Element : int {
    Single = 0,
    Double = 1,
    Half = 2,
    Int8 = 3,
    ComplexSingle = 4,
    ComplexDouble = 5,
    Int32 = 10,
    BrainFloat = 14,
    E4M3 = 28,
    E5M2 = 29
};

/// 0 for any other.
size_t bytesOf(Element element);
inline bool isComplex(Element element) {
    return element == Element::ComplexSingle || element == Element::ComplexDouble;
}
/// Ends the program, unless each is one of the real types above.
void requireReal(const std::string& call, std::initializer_list<Element> elements);

// These two are for real types.
double valueAt(const std::byte* values, Element element, size_t index);
void setValueAt(std::byte* values, Element element, size_t index, double value);

/// A real scalar, on the host or on the GPU as the call's handle says.
struct Factor {
    std::optional<BlasCall::Place<std::byte>> onGpu;
    Element element;
    double value = 0;

    Factor(BlasCall& call, const char* name, const void* pointer, Element type);
    double operator()(BlasCall::Memory memory) const { return onGpu ? valueAt((*onGpu)(memory), element, 0) : value; }
};

} // namespace atlas::libraries
