@echo off
rem Installs what greenlens needs, then runs the daemon or the command given: scripts\start scan FILE
where py >nul 2>nul && (set "PYTHON=py -3") || (set "PYTHON=python")
%PYTHON% "%~dp0environment.py" start %*
