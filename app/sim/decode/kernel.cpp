#include "sim/kernel.h"

#include "ptx/control_flow.h"
#include "sim/checks/read_only.h"
#include "sim/checks/signals.h"
#include "sim/decode/decoder.h"
#include "sim/finding.h"
#include "sim/instructions/table.h"
#include "sim/optimise/optimised_code.h"

#include "sim/decode/dependence.h"
#include "sim/decode/loops.h"
#include "sim/decode/source_variables.h"
#include "sim/decode/steering.h"
#include "sim/decode/unset_registers.h"
#include <algorithm>
#include <map>
#include <set>

namespace atlas::sim {
namespace {

using Ending = BasicBlock::Ending;

/// Decodes a function's statements and cuts them into basic blocks, in the order of the text.
class BlockBuilder {
public:
    explicit BlockBuilder(const Decoder::Context& context)
        : context_(context), function_(context.function), base_(context.kernel.instructions.size()) {
        for (const auto& label : function_.labels) {
            labelled_.insert(label.second);
        }
    }

    std::vector<BasicBlock> build() {
        const size_t firstTable = context_.kernel.jumpTables.size();
        for (const ptx::Statement& statement : function_.body) {
            add(statement);
        }
        add({.opcode = "ret", .line = function_.line}); // For a body that runs off its end.
        blocks_.back().next = blocks_.size() - 1;
        for (BasicBlock& block : blocks_) {
            if (block.ending == Ending::Branch) {
                block.target = blockStartingAt_.at(block.target);
            }
        }
        for (std::vector<uint32_t>& table : std::span(context_.kernel.jumpTables).subspan(firstTable)) {
            std::ranges::transform(table, table.begin(),
                                   [&](uint32_t position) { return blockStartingAt_.at(position); });
        }
        return blocks_;
    }

private:
    void add(const ptx::Statement& statement) {
        Kernel& kernel = context_.kernel;
        const auto position = static_cast<uint32_t>(kernel.instructions.size());
        if (blocks_.empty() || blocks_.back().ending != Ending::None || labelled_.contains(position - base_)) {
            const auto index = static_cast<uint32_t>(blocks_.size());
            blockStartingAt_[position - base_] = index;
            blocks_.push_back({.firstOperation = static_cast<uint32_t>(kernel.operations.size()),
                               .firstInstruction = position,
                               .next = index + 1});
        }
        Decoder decoder(context_, statement);
        decodeInstruction(decoder);
        if (!kernel.operations.empty()) {
            kernel.operations.back().endsInstruction = true;
        }

        BasicBlock& block = blocks_.back();
        block.endOperation = kernel.operations.size();
        block.resumeOperation = decoder.resumeOperation().value_or(block.endOperation);
        block.members = decoder.members();
        block.endInstruction = position + 1;
        block.ending = decoder.ending();
        block.guard = decoder.guard();
        if (block.ending == Ending::Dispatch && decoder.mnemonic() == "brx") {
            block.jumpTable = kernel.jumpTables.size() - 1;
        }
        if (block.ending == Ending::Branch) {
            const auto label = function_.labels.find(decoder.label());
            if (label == function_.labels.end()) {
                decoder.refuse("there is no label '" + decoder.label() + "'");
            }
            block.target = label->second;
        }
    }

    const Decoder::Context& context_;
    const ptx::Function& function_;
    size_t base_;
    std::set<size_t> labelled_;
    std::map<size_t, uint32_t> blockStartingAt_;
    std::vector<BasicBlock> blocks_;
};

/// Adds one function's blocks to the kernel, and renumbers its jump tables. Gives the new number of its entry.
uint32_t appendInConvergenceOrder(const std::vector<BasicBlock>& blocks, size_t firstTable, Kernel& kernel) {
    const std::span tables = std::span(kernel.jumpTables).subspan(firstTable);
    ptx::ControlFlow successors;
    for (const BasicBlock& block : blocks) {
        std::vector<uint32_t>& edges = successors.emplace_back();
        if (block.reachesNext()) {
            edges.push_back(block.next);
        }
        if (block.ending == Ending::Branch) {
            edges.push_back(block.target);
        } else if (block.jumpTable) {
            const std::vector<uint32_t>& table = kernel.jumpTables[*block.jumpTable];
            edges.insert(edges.end(), table.begin(), table.end());
        }
    }
    const std::vector<uint32_t> order = ptx::convergenceOrder(successors);
    const auto entry = static_cast<uint32_t>(kernel.blocks.size());
    std::vector<uint32_t> placeOf(blocks.size());
    for (uint32_t place = 0; place < order.size(); ++place) {
        placeOf[order[place]] = entry + place;
    }
    for (const uint32_t index : order) {
        BasicBlock& block = kernel.blocks.emplace_back(blocks[index]);
        block.next = placeOf[block.next];
        block.target = placeOf[block.target];
    }
    for (std::vector<uint32_t>& table : tables) {
        std::ranges::transform(table, table.begin(), [&](uint32_t index) { return placeOf[index]; });
    }
    return entry;
}

/// The toolkit's own functions, such as pow, come with no lines. One that only one line calls is put on that line.
void placeLibraryFunctions(const ptx::Module& module, const Storage& storage,
                           const std::vector<size_t>& firstInstructions, Kernel& kernel) {
    std::map<std::string, std::set<std::pair<std::string, int>>> callers;
    // Backwards, so that a function's callers are placed before it is.
    for (size_t left = storage.functions().size(); left > 0; --left) {
        const size_t index = left - 1;
        const ptx::Function& function = *storage.functions()[index];
        const auto& lines = callers[function.name];
        for (size_t at = 0; at < function.body.size(); ++at) {
            const ptx::Statement& statement = function.body[at];
            Location& where = kernel.instructions[firstInstructions[index] + at].where;
            if (statement.source.empty() && module.isInLibrary(statement) && lines.size() == 1) {
                where = {lines.begin()->first, lines.begin()->second};
            }
            for (const ptx::Operand& operand : statement.operands) {
                if (operand.kind == ptx::Operand::Kind::Name && statement.opcode.starts_with("call")) {
                    callers[operand.name].emplace(where.file, where.line);
                }
            }
        }
    }
}

bool mayProductsSteer(const Kernel& kernel) {
    const auto givesProduct = [](const Instruction& one) {
        return one.pipe == Pipe::Tensor || one.form.kind == Form::Kind::TensorMove;
    };
    if (kernel.routines.size() > 1 || std::ranges::none_of(kernel.instructions, givesProduct)) {
        return true;
    }
    const auto copiesInBulk = [](const Instruction& one) { return one.form.kind == Form::Kind::BulkCopy; };
    const bool hasTiles = std::ranges::any_of(kernel.instructions, copiesInBulk);
    const Dependence onProducts(kernel, [&](const Instruction& one, int ofInputs) {
        const bool mayReadTile = hasTiles && one.form.kind == Form::Kind::Load &&
                                 (one.form.space == ptx::Space::Shared || one.form.space == ptx::Space::Generic);
        return givesProduct(one) || mayReadTile ? 1 : ofInputs;
    });
    return std::ranges::any_of(kernel.instructions, [&](const Instruction& one) {
        if (one.form.touchesMemory()) {
            const std::optional<uint32_t> base = one.form.sources[0].number;
            const bool isGuardedByOne =
                one.form.isGuarded && !one.reads.empty() && onProducts.ofRegister(one.reads[0]) > 0;
            return isGuardedByOne || (base && onProducts.ofRegister(*base) > 0);
        }
        return one.writes.empty() && !givesProduct(one) && onProducts.ofInputs(one) > 0;
    });
}

} // namespace

std::vector<std::vector<uint32_t>> predecessorsIn(const Kernel& kernel) {
    std::vector<std::vector<uint32_t>> predecessors(kernel.blocks.size());
    for (uint32_t index = 0; index < kernel.blocks.size(); ++index) {
        const BasicBlock& block = kernel.blocks[index];
        if (block.reachesNext()) {
            predecessors[block.next].push_back(index);
        }
        if (block.ending == BasicBlock::Ending::Branch) {
            predecessors[block.target].push_back(index);
        } else if (block.jumpTable) {
            for (const uint32_t target : kernel.jumpTables[*block.jumpTable]) {
                predecessors[target].push_back(index);
            }
        }
    }
    return predecessors;
}

Kernel decode(const ptx::Module& module, const ptx::Function& function, HostIsa isa) {
    Kernel kernel{.name = ptx::sourceName(function.name),
                  .where = {module.file, function.line},
                  .maxThreads = function.maxThreads,
                  .needsClusters = function.needsClusters,
                  .clusterShape = function.clusterShape,
                  .isa = isa,
                  .isUnoptimised = module.isUnoptimised,
                  .sourceTexts = module.sourceTexts};
    const auto hasSource = [](const ptx::Statement& statement) { return !statement.source.empty(); };
    const auto first = std::ranges::find_if(function.body, hasSource);
    if (first != function.body.end()) {
        kernel.where = module.locate(*first);
    }
    Storage storage(module, function, kernel);
    std::vector<size_t> firstInstructions;
    for (size_t index = 0; index < storage.functions().size(); ++index) {
        storage.enter(index);
        firstInstructions.push_back(kernel.instructions.size());
        const Decoder::Context context{.module = module,
                                       .function = *storage.functions()[index],
                                       .kernel = kernel,
                                       .storage = storage,
                                       .isa = isa,
                                       .fusions = findFusions(*storage.functions()[index])};
        const size_t firstTable = kernel.jumpTables.size();
        const std::vector<BasicBlock> blocks = BlockBuilder(context).build();
        kernel.routines[index].entry = appendInConvergenceOrder(blocks, firstTable, kernel);
        addSourceVariables(context.function, firstInstructions.back(), storage, kernel);
    }
    kernel.entry = kernel.routines.back().entry; // The kernel comes after all that it calls.
    placeLibraryFunctions(module, storage, firstInstructions, kernel);
    findVariableAccesses(kernel);
    findSignals(kernel);
    findTickets(kernel);
    findAwaited(kernel);
    kernel.writtenParameters = findWrittenParameters(kernel);
    kernel.steering = findSteering(kernel);
    kernel.unsetRegisters = findUnsetRegisters(kernel);
    kernel.productsSteer = mayProductsSteer(kernel);
    kernel.optimised = optimise(kernel, storage.temporaries());
    return kernel;
}

} // namespace atlas::sim
