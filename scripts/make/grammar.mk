.PHONY: grammar

grammar: ## Refresh the SPIR-V tables from SPIRV_HEADERS=DIR (now from SPIRV-Headers 1.4.363.0)
	scripts/spirv_grammar.py "$(or $(SPIRV_HEADERS),$(error give SPIRV_HEADERS=DIR))" core/spirv/generated
