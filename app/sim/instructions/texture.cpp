// Textures and surfaces, through the handles of their objects.

#include "sim/memory/texture.h"
#include "sim/instructions/access.h"
#include "sim/instructions/table.h"
#include "sim/instructions/type_dispatch.h"
#include "support/number_format.h"

#include <cmath>

namespace atlas::sim {

/// They are more than an operation has slots for.
struct TextureOperands {
    Slot handle = 0;
    int dimensions = 1;
    bool isCube = false;
    bool hasIndex = false; ///< The coordinate is an integer.
    std::optional<Slot> layer;
    std::array<Slot, 3> position{};
    std::optional<Slot> level;
    std::vector<Slot> gradients; ///< Each dimension's along x, and then along y.
    std::optional<size_t> gatheredChannel;
    std::array<Slot, 4> results{};
};

namespace texture {
namespace {

using Texel = std::array<uint32_t, 4>;

const Texture& textureOf(Warp& warp, uint32_t instruction, Slot handles, int lane) {
    const uint64_t handle = warp.values<uint64_t>(handles)[lane];
    DeviceMemory& memory = warp.block().memory().global();
    Buffer* const object = memory.near(handle);
    if (object && object->texture && object->address() == handle) {
        memory.noteUse(*object, BufferUse::Reads);
        return *object->texture;
    }
    if (!warp.block().options().isOfProgram) {
        warp.fail(FindingKind::Unsupported, instruction, lane,
                  "uses a texture or a surface, which only a whole program can create: add a main(), and use `run`.");
    }
    if (memory.wasFreed(handle)) {
        warp.fail(FindingKind::UseAfterFree, instruction, lane, "uses " + memory.describeFreed(handle) + ".");
    }
    warp.fail(FindingKind::OutOfBounds, instruction, lane,
              "uses " + hexadecimal(handle) +
                  " as a texture or a surface, but no such object was created. Did cudaCreateTextureObject or "
                  "cudaCreateSurfaceObject succeed?");
}

SamplePoint pointOf(Warp& warp, const TextureOperands& operands, const Texture& texture, int lane) {
    const auto valueOf = [&](Slot slot) { return warp.values<float>(slot)[lane]; };
    SamplePoint point{.dimensions = operands.dimensions};
    std::ranges::transform(std::span(operands.position).first(operands.dimensions), point.position.begin(), valueOf);
    if (operands.layer) {
        point.layer = warp.values<uint32_t>(*operands.layer)[lane];
    }
    if (operands.level) {
        point.level = valueOf(*operands.level);
    }
    if (!operands.gradients.empty()) { // The level is the one on which the longer step is one texel.
        std::array<float, 2> lengths{};
        for (size_t at = 0; at < operands.gradients.size(); ++at) {
            const auto size = static_cast<float>(texture.levels.front().size[at % operands.dimensions]);
            float& length = lengths[at / operands.dimensions];
            length = std::hypot(length, valueOf(operands.gradients[at]) * size);
        }
        point.level = std::log2(std::ranges::max(lengths));
    }
    if (operands.isCube) {
        point.projectOnCube();
    }
    return point;
}

struct Fetch {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const auto& operands = payloadOf<TextureOperands>(warp, operation);
        const uint64_t* const handles = warp.values<uint64_t>(operands.handle);
        while (lanes != 0) {
            const int first = std::countr_zero(lanes);
            LaneMask alike = 0;
            forEachLane(lanes, [&](int lane) { alike |= handles[lane] == handles[first] ? laneBit[lane] : 0; });
            sample(warp, operation, textureOf(warp, operation.instruction, operands.handle, first), alike);
            lanes &= ~alike;
        }
    }

    [[gnu::noinline]] static void sample(Warp& warp, const Operation& operation, const Texture& texture,
                                         LaneMask lanes) {
        const auto& operands = payloadOf<TextureOperands>(warp, operation);
        Lanes<Taps> taps;
        size_t mostTaps = 0;
        forEachLane(lanes, [&](int lane) {
            if (operands.hasIndex) {
                taps[lane].chooseElement(texture, warp.values<int32_t>(operands.position[0])[lane]);
            } else {
                taps[lane].choose(texture, pointOf(warp, operands, texture, lane),
                                  operands.gatheredChannel.has_value());
            }
            mostTaps = std::max(mostTaps, taps[lane].all().size());
        });

        Lanes<std::array<Texel, Taps::most>> texels;
        for (size_t number = 0; number < mostTaps; ++number) {
            const Lanes<Texel> tapped = read(warp, operation, texture, taps, lanes, number);
            forEachLane(lanes, [&](int lane) { texels[lane][number] = tapped[lane]; });
        }
        Lanes<Texel> results{};
        forEachLane(lanes, [&](int lane) { results[lane] = mixed(operands, texture, taps[lane].all(), texels[lane]); });
        for (size_t channel = 0; channel < operands.results.size(); ++channel) {
            writeLanes<uint32_t>(warp, operands.results[channel], lanes,
                                 [&](int lane) { return results[lane][channel]; });
        }
    }

    /// Each lane's tap of that number. A fetch is one request, so observers are told only of the first.
    static Lanes<Texel> read(Warp& warp, const Operation& operation, const Texture& texture, const Lanes<Taps>& taps,
                             LaneMask lanes, size_t number) {
        Lanes<Texel> texels;
        texels.fill(std::bit_cast<Texel>(texture.border));
        Access access{.bytes = texture.texelBytes(), .instruction = operation.instruction};
        forEachLane(lanes, [&](int lane) {
            if (number < taps[lane].all().size() && taps[lane].all()[number].address != 0) {
                access.addresses[lane] = taps[lane].all()[number].address;
                access.lanes |= laneBit[lane];
            }
        });
        if (access.lanes == 0) {
            return texels;
        }
        beginAccess(warp, access);
        std::byte* const origin = warp.block().memory().locateTogether(access);
        forEachLane(access.lanes,
                    [&](int lane) { texels[lane] = texture.valuesOf(bytesOfLane(warp, access, lane, origin)); });
        if (number == 0) {
            announce(warp, access);
        }
        return texels;
    }

    static Texel mixed(const TextureOperands& operands, const Texture& texture, std::span<const Taps::Tap> taps,
                       const std::array<Texel, Taps::most>& texels) {
        if (const auto channel = operands.gatheredChannel) { // They go round, from the first of the later row.
            return {texels[2][*channel], texels[3][*channel], texels[1][*channel], texels[0][*channel]};
        }
        if (taps.size() == 1) {
            return texels[0];
        }
        std::array<float, Taps::most> weights{};
        std::ranges::transform(taps, weights.begin(), &Taps::Tap::weight);
        Texel result{};
        for (size_t channel = 0; channel < texture.channels; ++channel) {
            std::array<float, Taps::most> values{};
            for (size_t tap = 0; tap < taps.size(); ++tap) {
                values[tap] = std::bit_cast<float>(texels[tap][channel]);
            }
            result[channel] = std::bit_cast<uint32_t>(texture.blend(std::span(values).first(taps.size()), weights));
        }
        return result;
    }
};

enum class Beyond { Trap, Clamp, Zero };

/// Slot 0 gets the address, or 0 where nothing is to move. The rest are the handle, x in bytes, y and z. The offset is
/// the bytes that move.
template <Beyond Mode>
struct FindOnSurface {
    static void run(Warp& warp, const Operation& operation, LaneMask lanes) {
        const auto bytes = static_cast<int64_t>(operation.offset);
        forEachLane(lanes, [&](int lane) {
            const Texture& surface = textureOf(warp, operation.instruction, operation.slots[1], lane);
            const Texture::Level& memory = surface.levels.front();
            const int64_t rowBytes = int64_t{memory.size[0]} * surface.texelBytes();
            const std::array<int64_t, 3> last{rowBytes / bytes * bytes - bytes, memory.size[1] - 1, memory.size[2] - 1};
            std::array<int64_t, 3> wanted{};
            std::array<int64_t, 3> nearest{};
            for (size_t axis = 0; axis < wanted.size(); ++axis) {
                wanted[axis] = warp.values<int32_t>(operation.slots[2 + axis])[lane];
                nearest[axis] = std::max<int64_t>(std::min(wanted[axis], last[axis]), 0);
            }
            if (Mode == Beyond::Trap && nearest != wanted) {
                warp.fail(FindingKind::OutOfBounds, operation.instruction, lane,
                          "uses a surface at byte " + formatNumber(wanted[0]) + " of row " + formatNumber(wanted[1]) +
                              " of slice " + formatNumber(wanted[2]) + ". It has " + formatNumber(rowBytes) +
                              " bytes in a row, " + formatNumber(memory.size[1]) + " rows and " +
                              formatNumber(memory.size[2]) + " slices.");
            }
            const bool moves = Mode != Beyond::Zero || nearest == wanted;
            warp.values<uint64_t>(operation.slots[0])[lane] =
                moves ? memory.rowAt(nearest[1], nearest[2]) + nearest[0] : 0;
        });
    }
};

/// Takes the geometry, and reads `[handle, {coordinates}]`.
template <typename Coordinate>
TextureOperands placeAt(Decoder& d, size_t position) {
    enum class Geometry { Line, Plane, Volume, Lines, Planes, Cube, Cubes };
    constexpr std::array dimensions{1, 2, 3, 1, 2, 3, 3};
    const auto geometry = d.require<Geometry>({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    TextureOperands operands{.dimensions = dimensions[static_cast<size_t>(geometry)],
                             .isCube = geometry >= Geometry::Cube};
    const bool hasLayer = geometry > Geometry::Volume && geometry != Geometry::Cube;

    const ptx::Operand& place = d.operand(position);
    if (place.kind != ptx::Operand::Kind::Address || place.parts.size() != 2 ||
        std::ssize(place.parts[1].parts) < operands.dimensions + (hasLayer ? 1 : 0)) {
        d.refuse("it needs a handle and its coordinates, in brackets");
    }
    operands.handle = d.read<uint64_t>(place.parts[0]);
    auto coordinate = place.parts[1].parts.begin();
    if (hasLayer) {
        operands.layer = d.read<uint32_t>(*coordinate++);
    }
    for (int axis = 0; axis < operands.dimensions; ++axis) {
        operands.position[axis] = d.read<Coordinate>(*coordinate++);
    }
    return operands;
}

void readLevel(Decoder& d, TextureOperands& operands) {
    if (d.take("level")) {
        operands.level = d.read<float>(2);
    } else if (!operands.isCube && d.take("grad")) {
        const size_t count = std::bit_ceil<size_t>(operands.dimensions);
        for (const size_t position : {2, 3}) {
            for (const ptx::Operand& step : d.parts(position, count).first(operands.dimensions)) {
                operands.gradients.push_back(d.read<float>(step));
            }
        }
    }
    d.take("base");
}

} // namespace

void fetch(Decoder& d) {
    d.cost(Pipe::Memory);
    const bool hasIndex = d.opcode().ends_with("s32");
    TextureOperands operands = hasIndex ? placeAt<int32_t>(d, 1) : placeAt<float>(d, 1);
    operands.hasIndex = hasIndex;
    if (d.mnemonic() == "tld4") {
        operands.gatheredChannel = d.require<size_t>({"r", "g", "b", "a"});
    }
    readLevel(d, operands);
    const bool hasWords = d.take("v4") && bytesOf(d.takeType()) == 4 && bytesOf(d.takeType()) == 4;
    const bool isPlane = operands.dimensions == 2 || operands.isCube;
    if (!hasWords || (hasIndex && (operands.dimensions > 1 || operands.layer)) ||
        (operands.gatheredChannel && !isPlane)) {
        d.refuse();
    }

    std::ranges::generate(operands.results, [&] { return d.temporary(); });
    d.emitWith<Fetch>(operands);
    const auto results = d.parts(0, operands.results.size());
    for (size_t channel = 0; channel < results.size(); ++channel) {
        d.write<uint32_t>(results[channel], operands.results[channel]);
    }
}

void accessSurface(Decoder& d) {
    d.cost(Pipe::Memory);
    const bool loads = d.mnemonic() == "suld";
    const TextureOperands place = placeAt<int32_t>(d, loads ? 1 : 0);
    if (!d.take("b") || place.isCube) {
        d.refuse();
    }
    d.takeOneOf({"ca", "cg", "cs", "cv", "wb", "wt"});
    Operation access{.slots = {d.temporary()}, .space = ptx::Space::Global};
    access.elements = 1 << d.takeOneOf({"v1", "v2", "v4"}).value_or(0);
    const int bytes = bytesOf(d.takeType());

    const Slot zero = d.constant(0U);
    const Slot y = place.dimensions > 1 ? place.position[1] : zero;
    const Slot z = place.dimensions > 2 ? place.position[2] : place.layer.value_or(zero);
    const Operation find{.slots = {access.slots[0], place.handle, place.position[0], y, z},
                         .offset = static_cast<uint64_t>(bytes) * access.elements};
    const auto beyond = d.require<Beyond>({"trap", "clamp", "zero"});
    if (beyond == Beyond::Trap) {
        d.emit<FindOnSurface<Beyond::Trap>>(find);
    } else if (beyond == Beyond::Clamp) {
        d.emit<FindOnSurface<Beyond::Clamp>>(find);
    } else {
        d.emit<FindOnSurface<Beyond::Zero>>(find);
    }

    const auto values = d.parts(loads ? 0 : 1, access.elements);
    for (size_t element = 0; element < values.size(); ++element) {
        if (loads) {
            access.slots[element + 1] = d.temporary();
            withLaneWord(bytes, [&]<typename T>(T) { d.copy<T>(access.slots[element + 1], d.constant<T>(0)); });
        } else {
            access.slots[element + 1] = readStored(d, values[element], bytes);
        }
    }
    const Guard own = d.guard();
    d.setGuard({d.narrowedGuard(d.apply([](uint64_t address) { return address != 0; }, access.slots[0]), false)});
    if (loads) {
        emitLoad(d, access, bytes);
    } else {
        emitStore(d, access, bytes);
    }
    d.setGuard(own);
    for (size_t element = 0; loads && element < values.size(); ++element) {
        withLaneWord(bytes, [&]<typename T>(T) { d.write<T>(values[element], access.slots[element + 1]); });
    }
}

} // namespace texture
} // namespace atlas::sim
