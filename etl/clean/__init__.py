"""The cleaner, and the measure of a leak.

reading a sentence's words     setting.py, addresses.py
which of them are names        names.py, vocabulary.py
learning, as tasks and SQL     evidence.py, recurrence.py
striking, without labels       spans.py, token_spans.py, new_text.py, copies.py
stand-ins                      masks.py, chunks.py
the cut-off                    auto.py
the documents that are tried   sample.py, run_leak.py, versions.py
the attacks                    measures.py and those that it imports, telling_columns.py
`leaks`                        leaks.py, findings.py
"""
