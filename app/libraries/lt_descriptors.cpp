// Making cuBLASLt's descriptors, and choosing its algorithm.

#include "libraries/lt_descriptors.h"

#include <array>
#include <cstring>
#include <map>

using namespace atlas::libraries;

namespace {

using Field = std::span<std::byte>;

/// There is one algorithm here, so nothing reads it.
struct LtPreference {
    uint64_t workspaceBytes = 0;
    uint32_t anyOther = 0;
    uint64_t implementations = 0;
};

struct LtHeuristic {
    std::array<uint64_t, 8> algorithm{};
    size_t workspaceBytes = 0;
    Status state = Status::Success;
    float waves = 1;
    std::array<int, 4> reserved{};
};

static_assert(sizeof(LtLayout) <= 64 && sizeof(LtOperation) <= 256 && sizeof(LtPreference) <= 64);

template <typename T>
Field fieldOf(T& value) {
    return std::as_writable_bytes(std::span(&value, 1));
}

// By the numbers of NVIDIA's attributes.

std::map<int, Field> fieldsOf(LtLayout& layout) {
    return {{0, fieldOf(layout.element)},    {1, fieldOf(layout.order)},   {2, fieldOf(layout.rows)},
            {3, fieldOf(layout.columns)},    {4, fieldOf(layout.leading)}, {5, fieldOf(layout.batchCount)},
            {6, fieldOf(layout.batchStride)}};
}

std::map<int, Field> fieldsOf(LtOperation& operation) {
    return {{0, fieldOf(operation.computation)},       {1, fieldOf(operation.scalars)},
            {2, fieldOf(operation.pointerMode)},       {3, fieldOf(operation.transposesA)},
            {4, fieldOf(operation.transposesB)},       {5, fieldOf(operation.transposesC)},
            {7, fieldOf(operation.epilogue)},          {8, fieldOf(operation.bias)},
            {10, fieldOf(operation.biasStride)},       {11, fieldOf(operation.auxiliary)},
            {12, fieldOf(operation.auxiliaryLeading)}, {13, fieldOf(operation.auxiliaryStride)},
            {15, fieldOf(operation.smCount)},          {17, fieldOf(operation.scaleOfA)},
            {18, fieldOf(operation.scaleOfB)},         {19, fieldOf(operation.scaleOfC)},
            {20, fieldOf(operation.scaleOfD)},         {21, fieldOf(operation.largestOfD)},
            {22, fieldOf(operation.auxiliaryElement)}, {25, fieldOf(operation.accumulatesQuickly)},
            {26, fieldOf(operation.biasElement)}};
}

std::map<int, Field> fieldsOf(LtPreference& preference) {
    std::map<int, Field> fields{{1, fieldOf(preference.workspaceBytes)}, {12, fieldOf(preference.implementations)}};
    for (const int attribute : {0, 3, 5, 6, 7, 8, 9}) {
        fields[attribute] = fieldOf(preference.anyOther);
    }
    return fields;
}

template <typename Descriptor>
Field fieldIn(Descriptor& descriptor, int attribute) {
    const std::map<int, Field> fields = fieldsOf(descriptor);
    if (!fields.contains(attribute)) {
        gpuAtlasLacks(("cublasLtMatmul with the attribute " + std::to_string(attribute)).c_str());
    }
    return fields.at(attribute);
}

template <typename Descriptor>
Status setField(Descriptor* descriptor, int attribute, const void* value, size_t bytes) {
    if (!descriptor || !value || bytes != fieldIn(*descriptor, attribute).size()) {
        return Status::InvalidValue;
    }
    std::memcpy(fieldIn(*descriptor, attribute).data(), value, bytes);
    return Status::Success;
}

/// With no room, it gives only the size.
template <typename Descriptor>
Status getField(Descriptor* descriptor, int attribute, void* value, size_t room, size_t* bytes) {
    if (!descriptor) {
        return Status::InvalidValue;
    }
    const Field field = fieldIn(*descriptor, attribute);
    if (room == 0 ? !bytes : !value || room != field.size()) {
        return Status::InvalidValue;
    }
    if (bytes) {
        *bytes = field.size();
    }
    std::copy_n(field.begin(), room, static_cast<std::byte*>(value));
    return Status::Success;
}

template <typename Descriptor>
Status initialise(Descriptor* place, const Descriptor& value) {
    if (!place) {
        return Status::InvalidValue;
    }
    *place = value;
    return Status::Success;
}

template <typename Descriptor>
Status create(Descriptor** handle, const Descriptor& value) {
    if (!handle) {
        return Status::InvalidValue;
    }
    *handle = new Descriptor(value);
    return Status::Success;
}

template <typename Descriptor>
Status destroy(const Descriptor* descriptor) {
    delete descriptor;
    return Status::Success;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

Status cublasLtMatrixLayoutCreate(LtLayout** handle, Element element, uint64_t rows, uint64_t columns,
                                  int64_t leading) {
    return create(handle, {.element = element, .rows = rows, .columns = columns, .leading = leading});
}

Status cublasLtMatrixLayoutInit_internal(LtLayout* layout, size_t, Element element, uint64_t rows, uint64_t columns,
                                         int64_t leading) {
    return initialise(layout, {.element = element, .rows = rows, .columns = columns, .leading = leading});
}

Status cublasLtMatrixLayoutDestroy(const LtLayout* layout) {
    return destroy(layout);
}

Status cublasLtMatrixLayoutSetAttribute(LtLayout* layout, int attribute, const void* value, size_t bytes) {
    return setField(layout, attribute, value, bytes);
}

Status cublasLtMatrixLayoutGetAttribute(LtLayout* layout, int attribute, void* value, size_t room, size_t* bytes) {
    return getField(layout, attribute, value, room, bytes);
}

Status cublasLtMatmulDescCreate(LtOperation** handle, int computation, Element scalars) {
    return create(handle, {computation, scalars});
}

Status cublasLtMatmulDescInit_internal(LtOperation* operation, size_t, int computation, Element scalars) {
    return initialise(operation, {computation, scalars});
}

Status cublasLtMatmulDescDestroy(const LtOperation* operation) {
    return destroy(operation);
}

Status cublasLtMatmulDescSetAttribute(LtOperation* operation, int attribute, const void* value, size_t bytes) {
    return setField(operation, attribute, value, bytes);
}

Status cublasLtMatmulDescGetAttribute(LtOperation* operation, int attribute, void* value, size_t room, size_t* bytes) {
    return getField(operation, attribute, value, room, bytes);
}

Status cublasLtMatmulPreferenceCreate(LtPreference** handle) {
    return create(handle, {});
}

Status cublasLtMatmulPreferenceInit_internal(LtPreference* preference, size_t) {
    return initialise(preference, {});
}

Status cublasLtMatmulPreferenceDestroy(const LtPreference* preference) {
    return destroy(preference);
}

Status cublasLtMatmulPreferenceSetAttribute(LtPreference* preference, int attribute, const void* value, size_t bytes) {
    return setField(preference, attribute, value, bytes);
}

Status cublasLtMatmulPreferenceGetAttribute(LtPreference* preference, int attribute, void* value, size_t room,
                                            size_t* bytes) {
    return getField(preference, attribute, value, room, bytes);
}

Status cublasLtMatmulAlgoGetHeuristic(const Handle* handle, const LtOperation*, const LtLayout*, const LtLayout*,
                                      const LtLayout*, const LtLayout*, const LtPreference*, int wanted,
                                      LtHeuristic* results, int* count) {
    if (!handle || wanted <= 0 || !results || !count) {
        return handle ? Status::InvalidValue : Status::NotInitialised;
    }
    *results = {};
    *count = 1;
    return Status::Success;
}
}
// NOLINTEND(readability-identifier-naming)
