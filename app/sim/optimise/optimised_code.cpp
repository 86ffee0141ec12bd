#include "sim/optimise/optimised_code.h"

#include "sim/optimise/draft.h"
#include "sim/optimise/fixed_values.h"
#include "sim/optimise/local_values.h"
#include "support/limits.h"

namespace atlas::sim {
namespace {

bool suitsLockstep(const Draft& draft, const BasicBlock& block, const std::vector<Operation>& operations) {
    const auto suits = [&](const Operation& operation) {
        const bool readsBuffer = operation.meaning == Meaning::Load &&
                                 (operation.space == ptx::Space::Global || operation.space == ptx::Space::Const);
        return !draft.isOpaque(operation) && (operation.meaning >= Meaning::Pure || readsBuffer);
    };
    const bool goesOn = block.ending == BasicBlock::Ending::None || block.ending == BasicBlock::Ending::Branch;
    return goesOn && std::ranges::all_of(operations, suits);
}

} // namespace

std::shared_ptr<const OptimisedCode> optimise(const Kernel& kernel, const std::vector<Slot>& temporaries) {
    Draft draft(kernel, temporaries);
    hoistFixedValues(draft);
    nameLocalValues(draft);
    fuseOperations(draft);
    placeLocalValues(draft);

    OptimisedCode& code = draft.code;
    if (code.registerFileBytes > limits::registerFileBytes) {
        return nullptr;
    }
    for (size_t index = 0; index < code.blocks.size(); ++index) {
        BasicBlock& block = code.blocks[index];
        const std::vector<Operation>& operations = draft.operations[index];
        const uint32_t afterWait = block.endOperation - block.resumeOperation;
        block.firstOperation = code.operations.size();
        code.operations.insert(code.operations.end(), operations.begin(), operations.end());
        block.endOperation = code.operations.size();
        block.resumeOperation = block.endOperation - afterWait;
        block.suitsLockstep = suitsLockstep(draft, block, operations);
    }
    return std::make_shared<OptimisedCode>(std::move(code));
}

} // namespace atlas::sim
