#include "libraries/elements.h"

#include "sim/narrow_float.h"

#include <cmath>
#include <map>

namespace atlas::libraries {
namespace {

ptx::Type pairTypeOf(Element element) {
    return element == Element::E4M3 ? ptx::Type::E4M3x2 : ptx::Type::E5M2x2;
}

} // namespace

size_t bytesOf(Element element) {
    using enum Element;
    static const std::map<Element, size_t> sizes{
        {Single, 4},         {Double, 8}, {Half, 2},       {Int8, 1}, {ComplexSingle, 8},
        {ComplexDouble, 16}, {Int32, 4},  {BrainFloat, 2}, {E4M3, 1}, {E5M2, 1}};
    return sizes.contains(element) ? sizes.at(element) : 0;
}

void requireReal(const std::string& call, std::initializer_list<Element> elements) {
    for (const Element element : elements) {
        if (bytesOf(element) == 0 || isComplex(element)) {
            gpuAtlasLacks((call + " with the cudaDataType " + std::to_string(static_cast<int>(element))).c_str());
        }
    }
}

double valueAt(const std::byte* values, Element element, size_t index) {
    switch (element) {
    case Element::Single:
        return reinterpret_cast<const float*>(values)[index];
    case Element::Double:
        return reinterpret_cast<const double*>(values)[index];
    case Element::Half:
        return sim::widenHalf(reinterpret_cast<const uint16_t*>(values)[index]);
    case Element::BrainFloat:
        return std::bit_cast<float>(uint32_t{reinterpret_cast<const uint16_t*>(values)[index]} << 16);
    case Element::E4M3:
    case Element::E5M2:
        return sim::widen(pairTypeOf(element), std::to_integer<uint32_t>(values[index]));
    case Element::Int8:
        return reinterpret_cast<const int8_t*>(values)[index];
    default:
        return reinterpret_cast<const int32_t*>(values)[index];
    }
}

void setValueAt(std::byte* values, Element element, size_t index, double value) {
    switch (element) {
    case Element::Single:
        reinterpret_cast<float*>(values)[index] = static_cast<float>(value);
        break;
    case Element::Double:
        reinterpret_cast<double*>(values)[index] = value;
        break;
    case Element::Half:
        reinterpret_cast<uint16_t*>(values)[index] = sim::nearest16Bits<10>(value);
        break;
    case Element::BrainFloat:
        reinterpret_cast<uint16_t*>(values)[index] = sim::nearest16Bits<7>(value);
        break;
    case Element::E4M3:
    case Element::E5M2:
        values[index] = static_cast<std::byte>(sim::narrow(pairTypeOf(element), value, sim::Rounding::Nearest, true));
        break;
    case Element::Int8:
        reinterpret_cast<int8_t*>(values)[index] = static_cast<int8_t>(std::lrint(std::clamp(value, -128.0, 127.0)));
        break;
    default:
        reinterpret_cast<int32_t*>(values)[index] = static_cast<int32_t>(std::llround(value));
    }
}

Factor::Factor(BlasCall& call, const char* name, const void* pointer, Element type) : element(type) {
    call.require(pointer != nullptr);
    if (call.scalarsAreOnGpu()) {
        onGpu = call.bytes(name, pointer, bytesOf(type), 1, 1, 1, BlasCall::Use::Read);
    } else if (pointer) {
        value = valueAt(static_cast<const std::byte*>(pointer), type, 0);
    }
    call.identifyBy(element, value);
}

} // namespace atlas::libraries
