#pragma once

#include "ptx/module.h"
#include "sim/decode/form.h"
#include "sim/lanes.h"

#include <algorithm>
#include <memory>

namespace atlas::sim {

class Warp;
struct Operation;
struct OptimisedCode;

/// Where a value lies in a warp's registers, in bytes. Constants and special registers have slots too.
using Slot = uint32_t;
using Handler = void (*)(Warp&, const Operation&, LaneMask);

/// A predicate that chooses lanes. Slot 0 is always true.
struct Guard {
    Slot slot = 0;
    LaneMask flip = 0;

    bool operator==(const Guard&) const = default;
};

/// What the optimiser may assume of an operation.
enum class Meaning : uint8_t {
    Opaque, ///< Nothing: not even which slots it uses.
    Load,
    Store,
    Atomic,
    Pure, ///< Each lane's result depends on its own inputs alone. So it does in all that follow, which are of integers.
    Copy,
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight, ///< Unsigned.
    Truncate,   ///< From 64 bits to 32. The next four go the other way.
    ExtendSigned,
    ExtendUnsigned,
    MultiplySigned,
    MultiplyUnsigned,
    ShiftProduct ///< A MultiplyUnsigned and then a ShiftRight.
};

/// One step over 32 lanes. An instruction is one of these, or a few: flush the inputs, multiply, saturate.
struct Operation {
    Handler run = nullptr;
    Guard guard;
    std::array<Slot, 5> slots{}; ///< The result and then the inputs; or the address and then the data.
    uint32_t instruction = 0;
    bool endsInstruction = false;
    Meaning meaning = Meaning::Opaque;
    uint8_t inputs = 0;      ///< Of a pure one, as is the next.
    uint8_t resultBytes = 0; ///< In each lane; 0 for a predicate.
    LaneMask spareLanes = 0; ///< Idle lanes that it may write too, which is quicker than sparing them.
    // For memory operations.
    uint64_t offset = 0;
    ptx::Space space = ptx::Space::Generic;
    uint8_t elements = 1;
    bool wideAddress = true;
    bool accumulates = false; ///< As its instruction.
    bool isAffine = false;    ///< Its address is `base`, plus offsets that are the same in every block.
    uint32_t site = 0;        ///< Of a load or a store: its number among them.
    Slot base = 0;            ///< Among the block's bases: see OptimisedCode.
    Slot knownPattern = 0;    ///< Where each warp keeps the AddressPattern of those offsets.
};

/// The part of an SM that executes an instruction. `Folded` is for those that become another's operand in machine code.
enum class Pipe { Folded, Fp32, Int32, Fp64, Sfu, Tensor, Memory, Control };
inline constexpr size_t pipeCount = 8;

/// What observers need to know about a PTX instruction.
struct Instruction {
    /// How a memory instruction may meet another thread's without a race.
    enum class Order {
        Plain,
        Volatile,
        Signal, ///< An atomic or a scoped access; also a volatile load whose value decides something.
    };

    /// Which undefined inputs make its result undefined.
    enum class Spread {
        Any,
        All,    ///< It puts fields together, of which some may be padding.
        Chosen, ///< The third chooses between the other two.
        UnlessZero,
        UnlessTrue
    };

    Location where;
    bool isInLibrary = false;
    int ptxLine = 0;
    Order order = Order::Plain;
    bool usesResult = false;
    bool reachesOtherBlocks = false; ///< It is an atomic or an ordered access, which may be to global memory.
    bool accumulates = false; ///< It is an atomic that only adds to memory, or the like. Nothing uses its result.

    bool compares = false;
    bool releases = false;       ///< It makes earlier writes visible to other blocks, as a fence does.
    bool acquires = false;       ///< Later reads see what other blocks have made visible.
    bool reachesHost = false;    ///< Its scope is the system.
    bool toleratesPlain = false; ///< An atomic that is commonly, and harmlessly, tried after a plain look.
    bool toleratesLook = false;  ///< The same, but only where the look decides something.
    bool decides = false;        ///< Its result soon reaches a comparison.
    bool isAwaited = false;      ///< A loop goes on until it gives some value.
    bool updates = false;        ///< It is the load or the store of something like `*p += 1`.
    bool movesPadding = false;
    Spread spread = Spread::Any;
    bool reachesCluster = false;      ///< A shared address of its may be another block's.
    bool storesInBulk = false;        ///< It is a bulk copy to global memory.
    std::optional<uint32_t> variable; ///< In Kernel::variables: the local one that its address comes from.
    Pipe pipe = Pipe::Int32;
    int issues = 1; ///< About how many machine instructions it becomes.
    int flops = 0;  ///< In each lane.
    Form form;
    std::string opcode;
    Guard guard;
    std::vector<uint32_t> reads; ///< Registers, by number. The guard's is first.
    std::vector<uint32_t> writes;
    std::vector<std::optional<uint32_t>> stored; ///< By a store: each element's register, unless it is a constant.
};

struct BasicBlock {
    /// What becomes of the lanes that `guard` chooses. The others go to `next`.
    enum class Ending {
        None,
        Branch,
        Dispatch, ///< Each lane goes where the last operation sent it: a call, a return or a jump table.
        Barrier,
        WarpSync, ///< They wait for the lanes that `members` names.
        Gate,     ///< They wait until the first operation after the wait lets them through: see Warp::letThrough.
        Exit
    };

    uint32_t firstOperation = 0;
    uint32_t resumeOperation = 0; ///< From here on, the operations run once the wait is over.
    uint32_t endOperation = 0;
    uint32_t firstInstruction = 0;
    uint32_t endInstruction = 0;
    Ending ending = Ending::None;
    Guard guard;
    Slot members = 0;
    std::optional<uint32_t> jumpTable;
    uint32_t next = 0;
    uint32_t target = 0;
    bool suitsLockstep = false; ///< In OptimisedCode: it only computes, loads from buffers, and branches.
    bool drawsTicket = false;   ///< It takes the next piece of work from a queue that all blocks share.

    bool isConditional() const { return ending != Ending::None && (guard.slot != 0 || guard.flip != 0); }
    bool reachesNext() const { return isConditional() || (ending != Ending::Branch && ending != Ending::Exit); }
};

struct Constant {
    Slot slot = 0;
    int laneBytes = 0; ///< 0 for a predicate.
    uint64_t bits = 0;
};

struct SpecialRegister;

struct Parameter {
    uint64_t offset = 0;
    uint64_t bytes = 0;
};

/// A variable's name and type in the source, where there is debug information.
struct Declaration {
    std::string name;
    ptx::SourceTypePointer type;
};

/// A parameter or a local variable in the source of an unoptimised kernel.
struct SourceVariable {
    struct Holder {
        uint32_t number = 0;          ///< Of a register.
        std::optional<uint32_t> from; ///< The instruction from which it has the value. Without that, it always has.
    };

    Declaration declaration;
    int line = 0;
    uint32_t firstInstruction = 0; ///< Of its scope.
    uint32_t endInstruction = 0;
    std::vector<Holder> holders;
    std::optional<ptx::Space> space; ///< In place of holders: Param, or Local for its function's frame.
    uint64_t offset = 0;
};

/// A device function. Its parameters, results and local variables lie in a frame in each thread's local memory.
struct Routine {
    uint64_t address = 0;
    uint32_t entry = 0;
    uint64_t frameBytes = 0;
    std::vector<Parameter> parameters;
    std::vector<Parameter> results;
    std::vector<Parameter> localVariables;
    std::vector<std::pair<Slot, int>> registers; ///< With their bytes in each lane.
    uint32_t firstRegister = 0;                  ///< Its number among all of the kernel's.
};

struct CallSite {
    uint64_t callerFrameBytes = 0;
    std::vector<Parameter> arguments; ///< In the caller's frame, as are the results.
    std::vector<Parameter> results;
    std::string lacking; ///< The function's name, where it is defined nowhere.
};

/// A kernel that this one names, and so may launch.
struct ChildKernel {
    std::string name; ///< Mangled.
    uint64_t address = 0;
    std::vector<Parameter> parameters;
    uint64_t parameterBytes = 0;
};

/// A __device__ or __constant__ variable.
struct GlobalVariable {
    std::string name;
    uint64_t address = 0;
    uint64_t bytes = 0;
    std::vector<std::byte> start; ///< The rest is zeros.
    Declaration declaration;
};

/// Shared variables lie this far apart in addresses, so that running off the end of one is noticed.
inline constexpr uint64_t sharedSpacing = 1 << 20;

/// In a kernel that packs its shared memory, an address has its block's rank in the cluster from this bit up.
inline constexpr int rankShift = 24;
constexpr uint32_t rankIn(uint64_t address) {
    return static_cast<uint32_t>(address) >> rankShift;
}

struct SharedVariable {
    std::string name;
    uint64_t offset = 0; ///< In the block's shared memory.
    uint64_t bytes = 0;  ///< 0 for the dynamic one.
    Declaration declaration;
    uint64_t address = 0; ///< The offset plus a multiple of `sharedSpacing`.
};

struct NamedRegister {
    std::string name;
    ptx::Type type = ptx::Type::B32;
    Slot slot = 0;
};

/// Which of the host's instructions execute the lanes.
enum class HostIsa { Portable, Avx2, Avx512 };
HostIsa bestHostIsa();

/// What the order of a kernel's blocks can change, if it has no race.
enum class BlockOrder {
    Free,
    Accumulates, ///< Only what its global atomics leave in memory, since it uses none of their results.
    Matters      ///< It has other global atomics, volatile global accesses, malloc, printf or children.
};

/// All from outside a kernel that may decide one of its branches, addresses, masks or barriers.
struct Steering {
    std::vector<bool> loads; ///< By instruction.
    std::vector<bool> parameterBytes;
};

/// A kernel and all the functions that it calls, decoded once and ready for any number of launches on any device.
///
///     const Kernel kernel = decode(module, module.kernel("add"));
///
/// The code is here at three levels, which refer to each other by index. Warps run `operations`, in which registers
/// are already slots. Observers and checks read `instructions`, one for each PTX statement. Lanes part and rejoin
/// between `blocks`, which are basic blocks, each with a range of the other two.
///
/// It holds no state of a launch, so host threads can share one. Its operations point to host code for one HostIsa.
struct Kernel {
    std::string name;
    Location where;
    uint64_t maxThreads = 0;
    bool needsClusters = false;
    std::vector<uint32_t> clusterShape; ///< As ptx::Function has it.

    HostIsa isa = HostIsa::Portable;
    std::vector<Operation> operations;
    uint32_t accessSites = 0;
    /// Fewer operations that do the same, for warps whose registers nothing looks at. It may be null.
    std::shared_ptr<const OptimisedCode> optimised;
    std::vector<Instruction> instructions;
    std::vector<BasicBlock> blocks; ///< In convergence order, with a function before its callers.
    uint32_t entry = 0;
    std::vector<Routine> routines;
    std::vector<CallSite> callSites;
    std::vector<std::vector<uint32_t>> jumpTables;
    std::vector<std::shared_ptr<const void>> payloads; ///< Operands that are more than an operation has slots for.
    std::vector<ChildKernel> childKernels;
    int barriers = 0; ///< One more than the highest number of a barrier that it may use.
    BlockOrder blockOrder = BlockOrder::Free;
    uint64_t writtenParameters = 0; ///< A bit for each through which it may write.
    std::optional<Steering> steering;

    /// It has mbarriers, bulk copies, asynchronous products, clusters, or barriers for a part of a block. Only then are
    /// observers told of phases.
    bool hasPhases = false;
    bool productsSteer = true; ///< A tensor core's result or a bulk-copied tile may decide a branch or an address.

    size_t registerCount = 0;
    std::vector<NamedRegister> registers; ///< As Instruction::writes numbers them.
    size_t registerFileBytes = 0;
    Slot framePointer = 0;
    Slot allocated = 0; ///< The bytes that alloca has taken from the end of local memory.
    Slot exchange = 0;  ///< Where lanes leave a value for a shuffle or a vote.
    std::vector<std::pair<Slot, uint32_t>>
        unsetRegisters; ///< Those that it may read before it writes, with their bytes.
    std::vector<Constant> constants;
    std::vector<std::pair<const SpecialRegister*, Slot>> specialRegisters;

    std::vector<Parameter> parameters;
    std::vector<Declaration> parameterDeclarations;
    uint64_t parameterBytes = 0;
    uint64_t reservedSharedBytes = 0; ///< Before the static ones, where the kernel uses the driver's.
    uint64_t staticSharedBytes = 0;   ///< Dynamic shared memory starts here.
    std::vector<SharedVariable> sharedVariables;
    /// Shared addresses are as on a GPU, with no space between variables, since matrix descriptors and clusters use
    /// their bits.
    bool packsShared = false;
    std::vector<GlobalVariable> globals;
    uint64_t localBytes = 0;

    bool isUnoptimised = false; ///< Only then does it have `variables`.
    std::vector<SourceVariable> variables;
    std::shared_ptr<const std::map<std::string, std::string>> sourceTexts; ///< As ptx::Module has them.

    bool isSteeredBy(uint32_t load) const { return steering && steering->loads[load]; }
    /// The number of the shared variable that an address is in or near. It is out of range where there is none.
    size_t sharedVariableAt(uint64_t address) const {
        if (packsShared) {
            const auto after = std::ranges::upper_bound(sharedVariables, address, {}, &SharedVariable::address);
            return after - sharedVariables.begin() - 1;
        }
        // The last quarter of the space between two counts as just before the second.
        return (address + sharedSpacing / 4) / sharedSpacing - 1;
    }
};

/// For each basic block, those of its own function that may go on to it.
std::vector<std::vector<uint32_t>> predecessorsIn(const Kernel& kernel);

/// Throws a Finding that names the first instruction that is not supported.
Kernel decode(const ptx::Module& module, const ptx::Function& function, HostIsa isa = bestHostIsa());

} // namespace atlas::sim
