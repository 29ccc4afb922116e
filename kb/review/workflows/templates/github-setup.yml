      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Set up kb
        env:
          KB_REQUIREMENT: %{requirement}
        run: |
          pip install --quiet -- "${KB_REQUIREMENT:?must say where pip gets kb. Set this repository variable.}"
          git config kb.branch "%{knowledge}"
          git config init.defaultBranch "%{source}"
